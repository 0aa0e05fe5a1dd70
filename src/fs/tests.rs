//! The working tree, the index and a commit give the same answers.

use std::process::Command;

use foldhash::HashSet;

use super::*;

struct Repo {
    root: PathBuf,
    _folder: tempfile::TempDir,
}

impl Repo {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let repo = Self { root: dunce::canonicalize(folder.path()).unwrap(), _folder: folder };
        for (path, text) in files {
            std::fs::create_dir_all(repo.path(path).parent().unwrap()).unwrap();
            std::fs::write(repo.path(path), text).unwrap();
        }
        repo.git("init --quiet --template=");
        repo
    }

    fn path(&self, path: &str) -> PathBuf {
        self.root.join(path).components().collect()
    }

    #[track_caller]
    fn git(&self, args: &str) -> String {
        let kept = ["PATH", "SYSTEMROOT"].map(|name| Some((name, std::env::var_os(name)?)));
        let mut git = Command::new("git");
        git.env_clear().envs(kept.into_iter().flatten()).env("GIT_CONFIG_NOSYSTEM", "1").current_dir(&self.root);
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        let output = git.args(args.split(' ')).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Commits everything, and returns the working tree, the index, the commit and an overlay.
    fn views(&self) -> [Arc<dyn FileSystem>; 4] {
        self.git("add --all");
        self.git("commit --quiet --message=Change");
        let staged = git::staged_files(git::Index::read_staged(&self.root).unwrap(), &[], &[]);
        let commit = git::commit_files(&self.root, "HEAD", &HashSet::default()).unwrap();
        [working_tree(), Arc::new(staged), Arc::new(commit), Arc::new(Overlay::new(working_tree()))]
    }
}

#[test]
fn a_submodule_is_known_whether_or_not_it_is_checked_out() {
    let repo = Repo::new(&[("full/a.md", "A"), ("plain/a.md", "A")]);
    for args in ["init --quiet", "add --all", "commit --quiet --message=One"] {
        repo.git(&format!("-C full {args}"));
    }
    for folder in ["absent", "empty"] {
        std::fs::create_dir(repo.path(folder)).unwrap();
    }
    repo.git(&format!("update-index --add --cacheinfo 160000,{},absent", repo.git("-C full rev-parse HEAD").trim()));
    for files in repo.views() {
        let answers = ["full", "absent", "plain", "empty", "missing", ""].map(|it| files.is_submodule(&repo.path(it)));
        assert_eq!(answers, [true, true, false, false, false, false]);
    }
}

#[test]
fn lfs_attributes_are_read_as_git_reads_them() {
    let attributes = "[attr]large filter=lfs -text\r\n*.png filter=lfs diff=lfs\nsmall.png -filter\n# *.md filter=lfs\n\
        /top.md filter=lfs\ndata filter=lfs\nmodels/** large\nmy[[:space:]]notes.md filter=lfs\n\
        \"our notes.md\" filter=lfs\n*.png text\n*.key filter=crypt\n";
    let names = [
        ("a.png", true),
        ("small.png", false),
        ("a.md", false),
        ("top.md", true),
        ("a.key", false),
        ("my notes.md", true),
        ("our notes.md", true),
        ("data/a.csv", false),
        ("models/deep/a.bin", true),
        ("docs/top.md", false),
        ("docs/a.png", false),
        ("docs/a.pdf", true),
    ];
    let mut files = vec![(".gitattributes", attributes), ("docs/.gitattributes", "*.png !filter\n*.pdf large\n")];
    files.extend(names.map(|(name, _)| (name, "Text.")));
    let repo = Repo::new(&files);
    let views = repo.views();
    let by_git = repo.git("ls-files :(attr:filter=lfs)");
    for (name, is_in_lfs) in names {
        assert_eq!(by_git.lines().any(|line| line == name), is_in_lfs, "{name}");
        for files in &views {
            assert_eq!(files.is_in_lfs(&repo.path(name)), is_in_lfs, "{name}");
        }
    }
}

#[test]
fn a_pointer_is_in_lfs_without_any_attribute() {
    let pointer = format!("version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 12\n", "a".repeat(64));
    let repo = Repo::new(&[("pointer.md", &pointer), ("about.md", &format!("A pointer:\n{pointer}"))]);
    for files in repo.views() {
        assert_eq!(["pointer.md", "about.md"].map(|name| files.is_in_lfs(&repo.path(name))), [true, false]);
    }
}

#[test]
fn a_working_tree_that_stays_open_follows_the_index() {
    let repo = Repo::new(&[("run.sh", "true")]);
    repo.git("config core.fileMode false");
    let [files, ..] = repo.views();
    assert_eq!(files.is_executable(&repo.path("run.sh")), Some(false));
    repo.git("update-index --chmod=+x run.sh");
    assert_eq!(files.is_executable(&repo.path("run.sh")), Some(true));
}
