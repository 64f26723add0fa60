# One machine. `./run` and `lucidvec run` apply this.
cores: all
rerun-incomplete: true
scheduler: greedy
