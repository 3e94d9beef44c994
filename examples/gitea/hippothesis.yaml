headers:
  Authorization: $GITEA_AUTHORIZATION

# An allow-list. Much of the rest of the API calls out to other hosts, or changes the account.
include:
  - ' /orgs(/\{org\}(/labels(/\{id\})?|/repos|/teams)?)?$'
  - ' /teams/\{id\}$'
  - ' /repos/\{owner\}/\{repo\}(/forks)?$'
  - ' /repos/\{owner\}/\{repo\}/(labels|milestones)(/\{id\})?$'
  - ' /repos/\{owner\}/\{repo\}/issues(/\{index\}(/comments(/\{id\})?)?)?$'
