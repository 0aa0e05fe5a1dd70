use crate::routes::Reach;
use crate::rules::model::*;
use crate::text::words::{code, count};

/// They install skills for other agents, and need no manifest.
const INSTALLERS: Targets = Targets::of(&[Target::NpxSkills, Target::GhSkill]);

pub(super) const RULES: &[Rule] = &[Rule {
    id: "no-route",
    level: DefaultLevel::Error,
    summary: "An agent that is named by itself gets none of the skills.",
    explanation: "The repository has no folder or manifest through which the agent could get them. It is a warning if \
        `npx skills` or `gh skill` can still install them for it. An agent that is selected through a group, or by a skill's \
        location, only gets a line in the summary.",
    basis: basis::DISCOVERY,
    example: Example::tree(
        ".claude/skills/demo/SKILL.md",
        ".claude/skills/demo/SKILL.md\n.agents/skills -> ../.claude/skills",
    )
    .target("codex"),
    check: Check::Project(check),
}];

fn check(project: &Project<'_>) -> Vec<Diagnostic> {
    let named = project.named_alone - INSTALLERS;
    if named.is_empty() {
        return Vec::new();
    }
    project
        .routes
        .reaches()
        .iter()
        .filter(|reach| named.contains(reach.target))
        .filter_map(|reach| diagnostic(project, reach))
        .collect()
}

fn diagnostic(project: &Project<'_>, reach: &Reach) -> Option<Diagnostic> {
    let (why, first) = (reach.no_route.as_ref()?, &project.skills[reach.first?]);
    // A folder outside git that is itself one skill is not a repository that anybody opens or installs.
    if !first.location.in_git
        && project
            .repository
            .scanned
            .above(&first.location.file)
            .is_some_and(|given| given.starts_with(first.location.folder()))
    {
        return None;
    }
    // A run on a part of the repository does not count the skills that the agent gets from the rest.
    let mut own = project.routes.existing().filter(|route| route.target == reach.target);
    if !project.is_scanned(&first.location.root)
        && own.any(|route| route.deliveries.values().any(|it| it.status.is_delivered()))
    {
        return None;
    }
    let installers = project.routes.existing().filter(|route| INSTALLERS.contains(route.target));
    // A skill that an installer finds and then skips has a finding of its own.
    let mut delivering = installers.filter(|route| !route.found.is_empty());
    let them = if reach.of == 1 { "it" } else { "them" };
    let other_way =
        delivering.next().map(|route| format!(" Its users can only install {them} with {}.", route.target.name));
    let skills = if reach.of == 1 {
        "does not get the skill".to_owned()
    } else {
        format!("gets none of the {}", count(reach.of, "skill"))
    };
    let message = format!(
        "{} {skills}: {why}.{}",
        Targets::from(reach.target).subject(),
        other_way.as_deref().unwrap_or_default()
    );
    let help = format!("Run {} to add what is missing.", code(&format!("skillcomb enable {}", reach.target.id)));
    let diagnostic =
        Diagnostic::new(message, help).on(reach.target).warning_if(other_way.is_some()).about(reach.target.id);
    Some(Diagnostic {
        filed_under: Some(first.location.root.clone()),
        ..diagnostic.at(&first.location.file, first.opener)
    })
}
