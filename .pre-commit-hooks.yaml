- id: skillcomb
  name: skillcomb
  description: Lint the agent skills that a commit changes
  entry: skillcomb check --pre-commit
  # pip takes the released wheel of this source if there is one, and compiles otherwise: see tools/release/backend.py.
  language: python
  # Keeps a file name that starts with a dash from being read as an option. In `entry`, it would disable a user's `args`.
  args: ["--"]
  # A link can be a skill, and any file can be one that a skill refers to.
  types: []
  types_or: [file, symlink]
  # pre-commit passes no deleted file, and a deletion can break a skill.
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: skillcomb-fix
  name: skillcomb --fix
  description: Apply the safe fixes to the agent skills that a commit changes, and report what is left
  entry: skillcomb check --pre-commit --fix
  language: python
  args: ["--"]
  types: []
  types_or: [file, symlink]
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
