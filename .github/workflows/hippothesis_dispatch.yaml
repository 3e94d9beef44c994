# Tests one environment, by hand or every night, and keeps a history for alerts. See docs/ci.md.
name: Hippothesis

on:
  workflow_dispatch:
    inputs:
      environment:
        description: What to test; local starts Hippodrome
        type: choice
        options: [sandbox, local, dev, staging]
      mode:
        description: Which command to run
        type: choice
        options: [stateless, campaign, audit]
      profile:
        description: How much to explore
        type: choice
        options: [ci, thorough]
      seed:
        description: A seed to repeat; empty is 1 for ci, and the run's id for thorough
        type: string
      allow_expensive:
        description: Create billed indexes on dev or staging, and larger ones anywhere
        type: boolean
        default: false
  schedule:
    - cron: "17 3 * * *"

permissions:
  contents: read

# One run at a time adds to an environment's history.
concurrency: hippothesis-${{ inputs.environment || vars.HIPPOTHESIS_NIGHTLY_ENVIRONMENT || 'local' }}

jobs:
  plan:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    outputs:
      environment: ${{ steps.plan.outputs.environment }} # empty if there is nothing to test
      mode: ${{ steps.plan.outputs.mode }}
      profile: ${{ steps.plan.outputs.profile }}
      seed: ${{ steps.plan.outputs.seed }}
      allow_expensive: ${{ steps.plan.outputs.allow_expensive }}
      shards: ${{ steps.plan.outputs.shards }}
      max_time: ${{ steps.plan.outputs.max_time }}
      time_limit: ${{ steps.plan.outputs.time_limit }}
      minutes: ${{ steps.plan.outputs.minutes }}
    steps:
      - name: Plan
        id: plan
        env:
          # A schedule has no inputs.
          ENVIRONMENT: ${{ inputs.environment || vars.HIPPOTHESIS_NIGHTLY_ENVIRONMENT }}
          MODE: ${{ inputs.mode || vars.HIPPOTHESIS_NIGHTLY_MODE }}
          PROFILE: ${{ inputs.profile || vars.HIPPOTHESIS_NIGHTLY_PROFILE }}
          SEED: ${{ inputs.seed }}
          ALLOW_EXPENSIVE: ${{ inputs.allow_expensive || (github.event_name == 'schedule' && vars.HIPPOTHESIS_NIGHTLY_ALLOW_EXPENSIVE) }}
          MAX_TIME: ${{ vars.HIPPOTHESIS_MAX_TIME }}
          HIPPODROME_START: ${{ vars.HIPPODROME_START }}
        run: |
          if [ -z "$ENVIRONMENT" ] && [ -z "$HIPPODROME_START" ]; then
            echo "::notice::Nothing to test. Set HIPPODROME_START or HIPPOTHESIS_NIGHTLY_ENVIRONMENT: see docs/ci.md."
            exit
          fi
          choose() {
            if [[ ! "$2" =~ ^($3)$ ]]; then echo "::error::$1 must match $3"; exit 1; fi
            echo "$1=$2" >>"$GITHUB_OUTPUT"
          }
          : "${ENVIRONMENT:=local}" "${PROFILE:=ci}" "${ALLOW_EXPENSIVE:=false}"
          if [ "$ENVIRONMENT" = local ] && [ -z "$HIPPODROME_START" ]; then
            echo "::error::Set the repository variable HIPPODROME_START to the command that starts Hippodrome."
            exit 1
          fi
          seed="$GITHUB_RUN_ID"
          if [ "$PROFILE" = ci ] && [ "$GITHUB_EVENT_NAME" != schedule ]; then seed=1; fi

          # Each shard has its own budget of indexes, and a local stack belongs to one job.
          shards='[1, 2, 3, 4]' max_time=480 margin=180
          case "$ENVIRONMENT $ALLOW_EXPENSIVE" in
            "local "* | "dev true" | "staging true") shards='[1]' max_time=1200 margin=1500 ;;
          esac
          choose mode "${MODE:-campaign}" 'stateless|campaign|audit'
          choose profile "$PROFILE" 'ci|thorough'
          choose seed "${SEED:-$seed}" '[0-9]+'
          choose allow_expensive "$ALLOW_EXPENSIVE" 'true|false'
          choose max_time "${MAX_TIME:=$max_time}" '[1-9][0-9]{0,4}'
          choose environment "$ENVIRONMENT" 'sandbox|local|dev|staging'
          # The margin is for waiting, shrinking and cleanup. The job has ten minutes more, to sweep.
          limit="$((MAX_TIME + margin))"
          printf '%s\n' "shards=$shards" "time_limit=$limit" "minutes=$((limit / 60 + 10))" >>"$GITHUB_OUTPUT"

  package:
    needs: plan
    if: ${{ needs.plan.outputs.environment != '' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        if: ${{ !vars.HIPPOTHESIS_PACKAGE_URL }}
        with:
          path: hippothesis.deb
          key: package-ubuntu-24.04-${{ github.sha }}
      - name: Get the package
        env:
          PACKAGE_URL: ${{ vars.HIPPOTHESIS_PACKAGE_URL }} # one built for Ubuntu 24.04
        run: |
          if [ -n "$PACKAGE_URL" ]; then
            curl --fail --silent --show-error --location --output hippothesis.deb "$PACKAGE_URL"
          elif [ ! -e hippothesis.deb ]; then
            sudo apt-get update
            sudo apt-get build-dep --yes ./
            dpkg-buildpackage -us -uc -b
            mv ../hippothesis_*.deb hippothesis.deb
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: hippothesis.deb
          retention-days: 1

  shard:
    needs: [plan, package]
    runs-on: ${{ needs.plan.outputs.environment == 'local' && vars.HIPPODROME_RUNNER || 'ubuntu-24.04' }}
    timeout-minutes: ${{ fromJSON(needs.plan.outputs.minutes) }}
    environment: ${{ needs.plan.outputs.environment }}
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.plan.outputs.shards) }}
    env:
      HIPPOTHESIS_ENV: ${{ needs.plan.outputs.environment }}
      HIPPOTHESIS_FAIL_ON_UNREACHABLE: "true"
      HIPPOTHESIS_SEARCH_PROXY_URL: ${{ vars.HIPPOTHESIS_SEARCH_PROXY_URL }}
      HIPPOTHESIS_CONTROLLER_URL: ${{ vars.HIPPOTHESIS_CONTROLLER_URL }}
      HIPPOTHESIS_ADMIN_LAMBDA_URL: ${{ vars.HIPPOTHESIS_ADMIN_LAMBDA_URL }}
      HIPPOTHESIS_STATUS_URL: ${{ vars.HIPPOTHESIS_STATUS_URL }}
      HIPPOTHESIS_SYSTEM_ACCOUNT_ID: ${{ vars.HIPPOTHESIS_SYSTEM_ACCOUNT_ID }}
      HIPPOTHESIS_INDEX_NAME: ${{ vars.HIPPOTHESIS_INDEX_NAME }}
      HIPPOTHESIS_IMAGE_URL: ${{ vars.HIPPOTHESIS_IMAGE_URL }}
    steps:
      - uses: actions/checkout@v4 # for hippothesis.yaml
      - uses: actions/download-artifact@v4
        with:
          name: package
      - run: sudo apt-get update && sudo apt-get install --yes --reinstall ./hippothesis.deb
      - name: Start Hippodrome
        if: ${{ needs.plan.outputs.environment == 'local' }}
        env:
          HIPPODROME_START: ${{ vars.HIPPODROME_START }}
        # In a process group of its own, since the command may run for as long as the stack does.
        run: |
          setsid bash -c "$HIPPODROME_START" </dev/null >hippodrome.log 2>&1 &
          echo "$!" >hippodrome.pid
      - name: Test
        env:
          MODE: ${{ needs.plan.outputs.mode }}
          PROFILE: ${{ needs.plan.outputs.profile }}
          SEED: ${{ needs.plan.outputs.seed }}
          ALLOW_EXPENSIVE: ${{ needs.plan.outputs.allow_expensive }}
          MAX_TIME: ${{ needs.plan.outputs.max_time }}
          TIME_LIMIT: ${{ needs.plan.outputs.time_limit }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          HIPPOTHESIS_API_KEY: ${{ secrets.HIPPOTHESIS_API_KEY }}
          HIPPOTHESIS_ADMIN_TOKEN: ${{ secrets.HIPPOTHESIS_ADMIN_TOKEN }}
          HIPPOTHESIS_CONTROLLER_EMAIL: ${{ secrets.HIPPOTHESIS_CONTROLLER_EMAIL }}
          HIPPOTHESIS_CONTROLLER_PASSWORD: ${{ secrets.HIPPOTHESIS_CONTROLLER_PASSWORD }}
          HIPPOTHESIS_CONTROLLER_TOKEN: ${{ secrets.HIPPOTHESIS_CONTROLLER_TOKEN }}
        # The merge gives the verdict and the summary. After SIGTERM it has two minutes to clean up.
        run: |
          options=(--profile "$PROFILE" --seed "$SEED" --shard "$SHARD" --max-time "$MAX_TIME")
          if [ "$HIPPOTHESIS_ENV" = sandbox ]; then options+=(--sandbox); fi
          if [ "$HIPPOTHESIS_ENV" = local ]; then options+=(--wait 600); fi
          if [ "$ALLOW_EXPENSIVE" = true ]; then options+=(--allow-expensive); fi
          GITHUB_STEP_SUMMARY='' timeout --kill-after 120 "$TIME_LIMIT" \
            hippothesis "$MODE" "${options[@]}" || [ "$?" = 1 ]
      - name: Sweep
        if: ${{ always() && needs.plan.outputs.environment != 'sandbox' }}
        timeout-minutes: 5
        env:
          HIPPOTHESIS_API_KEY: ${{ secrets.HIPPOTHESIS_API_KEY }}
          HIPPOTHESIS_ADMIN_TOKEN: ${{ secrets.HIPPOTHESIS_ADMIN_TOKEN }}
          HIPPOTHESIS_CONTROLLER_EMAIL: ${{ secrets.HIPPOTHESIS_CONTROLLER_EMAIL }}
          HIPPOTHESIS_CONTROLLER_PASSWORD: ${{ secrets.HIPPOTHESIS_CONTROLLER_PASSWORD }}
          HIPPOTHESIS_CONTROLLER_TOKEN: ${{ secrets.HIPPOTHESIS_CONTROLLER_TOKEN }}
        run: hippothesis sweep
      - name: Stop Hippodrome
        if: ${{ always() && needs.plan.outputs.environment == 'local' }}
        timeout-minutes: 2
        env:
          HIPPODROME_STOP: ${{ vars.HIPPODROME_STOP }}
        run: |
          if [ ! -e hippodrome.pid ]; then exit; fi
          trap 'kill -- "-$(cat hippodrome.pid)" 2>/dev/null || true' EXIT
          bash -c "$HIPPODROME_STOP"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: hippothesis-out # with its ledger, if the sweep left any
      - uses: actions/upload-artifact@v4
        if: ${{ always() && needs.plan.outputs.environment == 'local' }}
        with:
          name: hippodrome-log
          path: hippodrome.log

  merge:
    needs: [plan, shard]
    if: ${{ !cancelled() && needs.plan.outputs.environment != '' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: package
      - run: sudo apt-get update && sudo apt-get install --yes --reinstall ./hippothesis.deb
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - uses: actions/cache/restore@v4
        with:
          path: history.json
          key: history-${{ needs.plan.outputs.environment }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: history-${{ needs.plan.outputs.environment }}-
      - name: Merge
        env:
          HIPPOTHESIS_PUSHGATEWAY_URL: ${{ secrets.HIPPOTHESIS_PUSHGATEWAY_URL }}
          HIPPOTHESIS_SLACK_WEBHOOK_URL: ${{ secrets.HIPPOTHESIS_SLACK_WEBHOOK_URL }}
        run: hippothesis merge shards/*/report.json --history history.json
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: history.json
          key: history-${{ needs.plan.outputs.environment }}-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: reports-and-traces
          path: hippothesis-out
