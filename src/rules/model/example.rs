/// Something that a rule reports, and the same put right.
///
/// `<300 letters>` stands for that many, and `<U+FEFF>` or `<0xA1>` for that character or byte.
#[derive(Clone, Copy)]
pub(crate) struct Example {
    pub fragment: Fragment,
    pub bad: &'static str,
    pub good: &'static str,
    pub target: &'static str,
    pub folder: &'static str,
    /// Files in the skill's folder: `PATH` for an empty one, or `PATH = TEXT`.
    pub files: &'static [&'static str],
    /// The text of `skillcomb.toml`.
    pub config: &'static str,
    /// A layout that is committed first, for a rule about a change.
    pub base: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fragment {
    /// Lines of an otherwise sound header.
    Header,
    Body,
    File,
    /// One path a line, each a sound skill, unless `= TEXT`, `-> TARGET`, `(FIFO)` or a header line in brackets follows it.
    Tree,
}

impl Example {
    const fn new(fragment: Fragment, bad: &'static str, good: &'static str) -> Self {
        Self { fragment, bad, good, target: "agents", folder: "demo", files: &[], config: "", base: "" }
    }

    pub(crate) const fn header(bad: &'static str, good: &'static str) -> Self {
        Self::new(Fragment::Header, bad, good)
    }

    pub(crate) const fn strict(bad: &'static str, good: &'static str) -> Self {
        Self::header(bad, good).target("strict")
    }

    pub(crate) const fn body(bad: &'static str, good: &'static str) -> Self {
        Self::new(Fragment::Body, bad, good)
    }

    /// The good file is the plainest sound skill.
    pub(crate) const fn file(bad: &'static str) -> Self {
        Self::new(Fragment::File, bad, "---\nname: demo\ndescription: Tidies notes.\n---\nSort them.")
    }

    pub(crate) const fn tree(bad: &'static str, good: &'static str) -> Self {
        Self::new(Fragment::Tree, bad, good)
    }

    pub(crate) const fn target(self, target: &'static str) -> Self {
        Self { target, ..self }
    }

    pub(crate) const fn since(self, base: &'static str) -> Self {
        Self { base, ..self }
    }

    pub(crate) const fn folder(self, folder: &'static str) -> Self {
        Self { folder, ..self }
    }

    pub(crate) const fn files(self, files: &'static [&'static str]) -> Self {
        Self { files, ..self }
    }

    pub(crate) const fn config(self, config: &'static str) -> Self {
        Self { config, ..self }
    }
}
