#!/usr/bin/env bash
#SBATCH --job-name=queens-merge
#SBATCH --output=logs/merge.log
#SBATCH --nodes=1
#SBATCH --requeue
#SBATCH --open-mode=append

queens='/opt/queens'
folder='/scratch/q13'
shards=3
is_verified=false

# Written by `queens slurm`. It writes the file `total`, and only once the count is whole.
set -u
cd "$folder" || exit 5

give_up() {
    echo "no total: $2; the same \`queens slurm\` submits what is missing" >&2
    exit "$1"
}

total=$("$queens" merge .) || give_up $? "${total:-the journals do not add up}"
# A journal is whole before it is verified; the mark comes after.
if $is_verified; then
    for ((shard = 1; shard <= shards; shard++)); do
        [[ -e $shard.done ]] || give_up 4 "shard $shard is not verified"
    done
fi
draft=.total.${SLURM_JOB_ID:-$$}
{ echo "$total" >"$draft" && sync "$draft" && mv "$draft" total; } || exit 5
echo "total: $total"
