# Tests one environment in four shards, and merges their reports. See docs/ci.md.
name: Hippothesis

on:
  workflow_dispatch:
    inputs:
      environment:
        description: What to test
        type: choice
        options: [sandbox, dev, staging]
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

permissions:
  contents: read

# One run at a time adds to an environment's history.
concurrency: hippothesis-${{ inputs.environment }}

env:
  LIBRARIES: libcsv3 libcurl4t64 libglib2.0-0t64 libjansson4 libmicrohttpd12t64 libsqlite3-0 libyaml-0-2

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - run: scripts/build
      - uses: actions/upload-artifact@v4
        with:
          name: program
          path: build/release/hippothesis
          retention-days: 1

  shard:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    environment: ${{ inputs.environment }}
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      HIPPOTHESIS_ENV: ${{ inputs.environment }}
      HIPPOTHESIS_FAIL_ON_UNREACHABLE: "true"
      HIPPOTHESIS_SEARCH_PROXY_URL: ${{ vars.HIPPOTHESIS_SEARCH_PROXY_URL }}
      HIPPOTHESIS_CONTROLLER_URL: ${{ vars.HIPPOTHESIS_CONTROLLER_URL }}
      HIPPOTHESIS_ADMIN_LAMBDA_URL: ${{ vars.HIPPOTHESIS_ADMIN_LAMBDA_URL }}
      HIPPOTHESIS_SYSTEM_ACCOUNT_ID: ${{ vars.HIPPOTHESIS_SYSTEM_ACCOUNT_ID }}
      HIPPOTHESIS_INDEX_NAME: ${{ vars.HIPPOTHESIS_INDEX_NAME }}
    steps:
      - uses: actions/checkout@v4 # for hippothesis.yaml
      - uses: actions/download-artifact@v4
        with:
          name: program
          path: bin
      - run: chmod +x bin/hippothesis && sudo apt-get update && xargs sudo apt-get install --yes <<<"$LIBRARIES"
      - name: Test
        timeout-minutes: 13
        env:
          MODE: ${{ inputs.mode }}
          PROFILE: ${{ inputs.profile }}
          SEED: ${{ inputs.seed || (inputs.profile == 'ci' && '1') || github.run_id }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          HIPPOTHESIS_API_KEY: ${{ secrets.HIPPOTHESIS_API_KEY }}
          HIPPOTHESIS_ADMIN_TOKEN: ${{ secrets.HIPPOTHESIS_ADMIN_TOKEN }}
          HIPPOTHESIS_CONTROLLER_EMAIL: ${{ secrets.HIPPOTHESIS_CONTROLLER_EMAIL }}
          HIPPOTHESIS_CONTROLLER_PASSWORD: ${{ secrets.HIPPOTHESIS_CONTROLLER_PASSWORD }}
        # The merge gives the verdict and the summary. `timeout` leaves time to clean up and report.
        run: |
          target=()
          if [ "$HIPPOTHESIS_ENV" = sandbox ]; then target=(--sandbox); fi
          GITHUB_STEP_SUMMARY='' timeout 660 bin/hippothesis "$MODE" "${target[@]}" \
            --profile "$PROFILE" --seed "$SEED" --shard "$SHARD" --max-time 480 || [ $? = 1 ]
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: hippothesis-out # with its ledger, for `hippothesis sweep`

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: program
          path: bin
      - run: chmod +x bin/hippothesis && sudo apt-get update && xargs sudo apt-get install --yes <<<"$LIBRARIES"
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - uses: actions/cache/restore@v4
        with:
          path: history.json
          key: history-${{ inputs.environment }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: history-${{ inputs.environment }}-
      - name: Merge
        env:
          HIPPOTHESIS_PUSHGATEWAY_URL: ${{ secrets.HIPPOTHESIS_PUSHGATEWAY_URL }}
          HIPPOTHESIS_SLACK_WEBHOOK_URL: ${{ secrets.HIPPOTHESIS_SLACK_WEBHOOK_URL }}
        run: bin/hippothesis merge shards/*/report.json --history history.json
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: history.json
          key: history-${{ inputs.environment }}-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: reports-and-traces
          path: hippothesis-out
