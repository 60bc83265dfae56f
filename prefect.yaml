# Deploys the flows to a work pool on your own Prefect server. From the workspace:
#   prefect work-pool create churnwatch --type process
#   prefect deploy --all
#   prefect worker start --pool churnwatch
# The worker needs Churnwatch installed, and the workspace at the same path.
name: churnwatch

# Gives workspace.name from params.yaml, and stops if another workspace has deployed under it.
build:
  - flows.deployments.claim_name: {id: workspace}

pull:
  - prefect.deployments.steps.set_working_directory:
      directory: "{{ workspace.root }}"

deployments:
  - name: "{{ workspace.name }}"
    entrypoint: flows.watch.watch
    parameters: {root: "{{ workspace.root }}"}
    work_pool: {name: churnwatch}
    concurrency_limit: 1
    schedules:
      - {cron: "0 6 * * *", timezone: UTC}
  - name: "{{ workspace.name }}"
    entrypoint: flows.retraining.retrain
    parameters: {root: "{{ workspace.root }}"}
    work_pool: {name: churnwatch}
    concurrency_limit: 1
