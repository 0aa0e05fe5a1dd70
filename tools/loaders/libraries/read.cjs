// Reads each header of a JSON list on standard input with the library named, and prints one answer for each.
const fs = require("fs");

const libraries = {
  bun: (header) => Bun.YAML.parse(header + "\n"),
  "js-yaml": (header) => require("js-yaml").load(header),
  "js-yaml-3": (header) => require("js-yaml-3").safeLoad("\n" + header),
  yaml: (header) => require("yaml").parse(header, { logLevel: "error" }),
};

function plain(value, depth) {
  if (depth > 20) return "<cycle>";
  if (value === undefined || value === null) return null;
  if (typeof value === "number") return 0;
  if (typeof value === "string") return value.toWellFormed();
  if (typeof value !== "object") return value;
  if (value instanceof Date) return 1;
  if (Array.isArray(value)) return value.map((item) => plain(item, depth + 1));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key.toWellFormed(), plain(item, depth + 1)]));
}

const parse = libraries[process.argv[2]];
const answers = JSON.parse(fs.readFileSync(0, "utf8")).map((header) => {
  try {
    return [plain(parse(header), 0)];
  } catch {
    return [];
  }
});
fs.writeFileSync(1, JSON.stringify(answers));
