//! Rules about the manifests that ship skills, and about what they fail to ship.

family! {
    contents,
    parts,
    openai_yaml,
    delivery,
}

const BASIS: &str = "What each real agent was seen to install from whole repositories.";
