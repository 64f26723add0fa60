# Any scheduler with a submit command: `./run --profile cluster`. Copy this folder and mend the command,
# which is written for PBS Pro.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  qsub -V -N {rule} -l walltime=$(({resources.runtime} * 60))
  -l select=1:ncpus={threads}:mem={resources.mem_mb}mb:ngpus={resources.gpu}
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
