# For a team with Prefect workers: edit the paths and the work pool, then `prefect deploy --all`.
# The worker needs tastedb installed, and the warehouse on a disk of its own machine.
# Start it with --limit 1. A concurrency_limit here would stay taken if the server died during a run.
name: tastedb

# The flow is imported from the installed package, so there is no code to fetch.
pull:
  - prefect.deployments.steps.set_working_directory:
      directory: /srv/tastedb

deployments:
  - name: nightly
    entrypoint: tastedb.flows.update.update
    schedules:
      - cron: "0 5 * * *"
        timezone: UTC
    parameters:
      warehouse: /srv/tastedb/taste.duckdb
      inbox: /srv/tastedb/inbox
      export: /srv/tastedb/export
    work_pool:
      name: tastedb
      job_variables:
        env:
          DO_NOT_TRACK: "1"
