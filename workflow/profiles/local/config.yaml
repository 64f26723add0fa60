# One machine. `./run` and `lucidvec run` apply this, and add the number of GPUs that they find.
cores: all
rerun-incomplete: true
scheduler: greedy
