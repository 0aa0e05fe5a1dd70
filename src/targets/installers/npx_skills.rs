use crate::targets::model::Search;
use crate::targets::model::discovery::Scan;

const CHILDREN: Search =
    Search { linked_folders: false, pruned: &["node_modules", "dist", "build", "__pycache__"], ..Search::ONE_LEVEL };
const DEEP: Search = Search { depth: 3, ..CHILDREN };

pub(crate) static SCAN: Scan = Scan {
    root_skill_hides_others: true,
    roots: &[
        CHILDREN.of(""),
        DEEP.of("skills"),
        DEEP.of("skills/.curated"),
        DEEP.of("skills/.experimental"),
        DEEP.of("skills/.system"),
        DEEP.of(".agents/skills"),
        DEEP.of(".claude/skills"),
        DEEP.of(".cline/skills"),
        DEEP.of(".codebuddy/skills"),
        DEEP.of(".codex/skills"),
        DEEP.of(".commandcode/skills"),
        DEEP.of(".continue/skills"),
        DEEP.of(".factory/skills"),
        DEEP.of(".github/skills"),
        DEEP.of(".goose/skills"),
        DEEP.of(".grok/skills"),
        DEEP.of(".iflow/skills"),
        DEEP.of(".junie/skills"),
        DEEP.of(".kilo/skills"),
        DEEP.of(".kilocode/skills"),
        DEEP.of(".kimchi/skills"),
        DEEP.of(".kiro/skills"),
        DEEP.of(".minimax/skills"),
        DEEP.of(".mux/skills"),
        DEEP.of(".neovate/skills"),
        DEEP.of(".opencode/skills"),
        DEEP.of(".openhands/skills"),
        DEEP.of(".pi/skills"),
        DEEP.of(".posit/assistant/skills"),
        DEEP.of(".qoder/skills"),
        DEEP.of(".roo/skills"),
        DEEP.of(".trae/skills"),
        DEEP.of(".windsurf/skills"),
        DEEP.of(".zcode/skills"),
        DEEP.of(".zencoder/skills"),
    ],
    claude_manifests: Some(CHILDREN),
    fallback: Some(Search { depth: 5, nested: true, ..CHILDREN }),
    lock_file: Some("skills-lock.json"),
};
