use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use super::{DEMO, Finding, MARKETPLACE, Run, skill};

/// A folder called `repo`, in a temporary folder that is also the home of whatever runs in it.
pub(crate) struct Repo {
    root: PathBuf,
    _home: TempDir,
}

impl Repo {
    pub(crate) fn new() -> Self {
        let repo = Self::without_git();
        repo.git(&["init", "--quiet", "--template=", "--initial-branch=main"]);
        repo
    }

    pub(crate) fn without_git() -> Self {
        let home = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(home.path()).unwrap().join("repo");
        fs::create_dir(&root).unwrap();
        Self { root, _home: home }
    }

    /// A repository with this text at [`DEMO`].
    pub(crate) fn demo(text: impl AsRef<[u8]>) -> Self {
        let repo = Self::new();
        repo.write(DEMO, text);
        repo
    }

    /// A marketplace for Claude Code with one plugin, `kit`. `more` ends the plugin's entry.
    pub(crate) fn marketplace(more: &str) -> Self {
        let entry = format!(r#"{{"name":"kit","description":"d","source":"./kit"{more}}}"#);
        let repo = Self::new();
        repo.write(MARKETPLACE, format!(r#"{{"name":"m","owner":{{"name":"o"}},"plugins":[{entry}]}}"#));
        repo
    }

    pub(crate) fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root.join(path)
    }

    fn prepare(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub(crate) fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.prepare(path), content).unwrap();
        self
    }

    /// Writes a skill that every agent loads, named after its folder.
    pub(crate) fn skill(&self, folder: &str) -> &Self {
        self.write(format!("{folder}/SKILL.md"), skill(folder.rsplit('/').next().unwrap()))
    }

    /// Writes a skill with one error for every target: `missing-frontmatter`.
    pub(crate) fn broken(&self, folder: &str) -> &Self {
        self.write(format!("{folder}/SKILL.md"), "Only a body.\n")
    }

    pub(crate) fn config(&self, toml: &str) -> &Self {
        self.write("skillcomb.toml", toml)
    }

    #[cfg(unix)]
    pub(crate) fn link(&self, path: &str, target: impl AsRef<Path>) -> &Self {
        std::os::unix::fs::symlink(target, self.prepare(path)).unwrap();
        self
    }

    #[cfg(unix)]
    pub(crate) fn chmod(&self, path: &str, mode: u32) -> &Self {
        use std::os::unix::fs::PermissionsExt;
        fs::set_permissions(self.path(path), fs::Permissions::from_mode(mode)).unwrap();
        self
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    #[track_caller]
    pub(crate) fn git(&self, args: &[&str]) {
        let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
        Run::of(self.isolated("git").args(identity).args(args)).exits(0);
    }

    pub(crate) fn commit(&self) -> &Self {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message=Change"]);
        self
    }

    /// Whether nothing has changed since the last commit.
    pub(crate) fn is_clean(&self) -> bool {
        Run::of(self.isolated("git").args(["status", "--porcelain"])).exits(0).stdout.is_empty()
    }

    /// Sees nothing of the CI runner, the git hook or the personal settings that the tests run under.
    fn isolated(&self, program: &str) -> Command {
        let kept = ["PATH", "SYSTEMROOT", "LLVM_PROFILE_FILE"].map(|name| Some((name, env::var_os(name)?)));
        let mut command = Command::new(program);
        command.env_clear().envs(kept.into_iter().flatten()).current_dir(&self.root);
        command.env("HOME", self.root.parent().unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        command
    }

    /// skillcomb, with `args` split at spaces.
    pub(crate) fn command(&self, args: &str) -> Command {
        let mut command = self.isolated(env!("CARGO_BIN_EXE_skillcomb"));
        command.args(args.split_whitespace());
        command
    }

    /// Runs a line as a user would type it, with skillcomb on `PATH`. Standard error joins standard output.
    #[cfg(unix)]
    pub(crate) fn shell(&self, line: &str) -> Run {
        let ours = Path::new(env!("CARGO_BIN_EXE_skillcomb")).parent().unwrap().to_owned();
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths([ours].into_iter().chain(env::split_paths(&inherited))).unwrap();
        fs::write(self.root.with_file_name(".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n").unwrap();
        Run::of(self.isolated("sh").env("PATH", path).args(["-c", &format!("exec 2>&1; {line}")]))
    }

    pub(crate) fn run(&self, args: &str) -> Run {
        Run::of(&mut self.command(args))
    }

    /// A run as a user whom permissions bind: the repository's owner, who is `nobody` if the tests run as root.
    #[cfg(unix)]
    pub(crate) fn run_unprivileged(&self, args: &str) -> Run {
        use std::os::unix::fs::MetadataExt;
        use std::os::unix::process::CommandExt;
        const NOBODY: u32 = 65534;
        let home = self.root.parent().unwrap();
        if fs::metadata(home).unwrap().uid() != 0 {
            return self.run(args);
        }
        // The binary may lie where only root can reach it.
        let binary = home.join("skillcomb");
        Run::of(Command::new("cp").arg(env!("CARGO_BIN_EXE_skillcomb")).arg(&binary)).exits(0);
        Run::of(Command::new("chown").arg("-R").arg(format!("{NOBODY}:{NOBODY}")).arg(home)).exits(0);
        Run::of(self.isolated(binary.to_str().unwrap()).args(args.split_whitespace()).uid(NOBODY).gid(NOBODY))
    }

    pub(crate) fn run_in(&self, folder: &str, args: &str) -> Run {
        Run::of(self.command(args).current_dir(self.path(folder)))
    }

    /// A run with JSON output. Most tests name an agent and give it no manifest, so `no-route` is off unless `args` name it.
    pub(crate) fn check(&self, args: &str) -> Run {
        let is_other_command = ["list", "match", "show", "matrix", "changes"].iter().any(|name| args.starts_with(name));
        let quiet = if is_other_command || args.contains("no-route") { "" } else { "--ignore no-route" };
        self.run(&format!("{args} --format json {quiet}"))
    }

    /// The findings of a complete run.
    #[track_caller]
    pub(crate) fn findings(&self, args: &str) -> Vec<Finding> {
        let run = self.check(args);
        assert!(matches!(run.code, Some(0 | 1)), "{run}");
        run.findings()
    }

    /// The only finding.
    #[track_caller]
    pub(crate) fn finding(&self, args: &str) -> Finding {
        let mut findings = self.findings(args);
        assert_eq!(findings.len(), 1, "{findings:#?}");
        findings.remove(0)
    }

    /// Asserts all the findings, each as `PATH:LINE SEVERITY RULE`.
    #[track_caller]
    pub(crate) fn expect(&self, args: &str, expected: &[&str]) {
        let findings = self.findings(args);
        let found: Vec<_> = findings.iter().map(|f| format!("{}:{} {}", f.path, f.line, f.label())).collect();
        assert_eq!(found, expected, "{findings:#?}");
    }

    /// Asserts the folders of the skills that have findings.
    #[track_caller]
    pub(crate) fn expect_in(&self, args: &str, expected: &[&str]) {
        let findings = self.findings(args);
        let mut found: Vec<_> = findings.iter().map(|f| f.path.trim_end_matches("/SKILL.md")).collect();
        found.dedup();
        assert_eq!(found, expected, "{findings:#?}");
    }
}
