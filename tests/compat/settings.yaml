# Format 1 as first released. Never edit this file: add another.
format: 1
environment: staging
account_id: account1
index_name: products
status_url: http://status.invalid/api/status
services:
  search_proxy:
    url: http://proxy.invalid
    fields: {jobId: job_id}
    states: {COMPLETED: DONE}
  controller:
    url: http://controller.invalid
    headers:
      X-Tenant: $TENANT
  admin_lambda:
    url: http://admin.invalid
operations:
  create_fork:
    method: PUT
    path: /api/v2/forks/{system_account_id}/{index_name}
    fields: {target_index_name: targetName}
    states: {READY: ready}
    statuses: {202: 201}
login:
  session_cookie: sessionid
  csrf_cookie: csrftoken
  csrf_header: X-CSRFToken
deadlines:
  default: 30
  merchandising: 900
include: [fork]
exclude: [abort]
