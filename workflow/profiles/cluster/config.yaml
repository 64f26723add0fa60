# Any scheduler with a submit command: `./run --profile cluster`. Copy this folder and adapt the commands,
# which are written for PBS Pro.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  qsub -V -N {rule} -l walltime=$(({resources.runtime} * 60))
  -l select=1:ncpus={threads}:mem={resources.mem_mb}mb:ngpus={resources.gpu}
# Given a job's id, this prints running, success or failed. Without it, a job that the scheduler kills is awaited
# for ever. A job that PBS has forgotten counts as a success, and Snakemake then fails it if its output is missing.
cluster-generic-status-cmd: >-
  sh -c 'case $(qstat -xf "$0" 2>&1 || qstat -f "$0" 2>&1) in
  *"job_state = F"*"Exit_status = 0"* | *"Unknown Job"* | *"Job has finished"*) echo success;;
  *"job_state = F"*) echo failed;;
  *) echo running;;
  esac'
cluster-generic-cancel-cmd: qdel
default-resources:
  gpu: 0
jobs: 200
local-cores: 2
retries: 2  # memory and time double each time
rerun-incomplete: true
latency-wait: 60
scheduler: greedy
set-threads:
  train_dense: 16
