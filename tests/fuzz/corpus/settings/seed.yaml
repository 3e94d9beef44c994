format: 1
environment: dev
services:
  controller: &service {url: 'http://a.invalid', spec: a.json, headers: {A: $B}, fields: {a: b}, states: {A: a}}
  search_proxy:
    <<: *service
operations:
  create_fork: {method: PUT, path: '/f/{index_name}', statuses: {202: 201}}
login: {csrf_header: X}
deadlines: {default: 1.5}
include: ['^GET ']
security: {key: !!str 12}
