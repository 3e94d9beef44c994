headers:
  Authorization: $GITEA_AUTHORIZATION

# An allow-list. Much of the rest of the API calls out to other hosts, or changes the account.
include:
  - ' /orgs(/\{org\}(/labels(/\{id\})?|/repos|/teams)?)?$'
  - ' /teams/\{id\}$'
  - ' /repos/\{owner\}/\{repo\}(/forks)?$'
  - ' /repos/\{owner\}/\{repo\}/(labels|milestones)(/\{id\})?$'
  - ' /repos/\{owner\}/\{repo\}/issues(/\{index\}(/comments(/\{id\})?)?)?$'

# What Gitea's document says only in prose, or not at all.
resources:
  repo:
    normalised: [private]         # a fork keeps the visibility of its source
    fixed:
      auto_init: null             # a first commit takes seconds
      has_pull_requests: true     # without it, the settings of pull requests are ignored
      has_projects: true          # the same for projects_mode
      has_actions: null           # switched off in this server, as are mirrors
      mirror_interval: null
      external_tracker: null      # each of these three counts only beside its has_ flag
      external_wiki: null
      internal_tracker: null
  org_label: &label
    normalised: [color]           # "aaa" is read as "aaaaaa"
  repo_label: *label
  team:
    normalised: [units]           # an admin team gets them all
    fixed: {units: [repo.code], units_map: null}   # one of the two is needed
  milestone:
    normalised: [due_on]          # a patch moves it to the end of its day
    fixed: {state: null}          # any text is accepted, and all but two words are ignored
  issue:
    normalised: [due_date]
    fixed: {state: null}
