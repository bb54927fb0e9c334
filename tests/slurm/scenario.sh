#!/usr/bin/env bash
# scenario.sh QUEENS: a count that is killed, signalled, pre-empted and cancelled still ends in the exact total.
set -euo pipefail
# shellcheck source=tests/slurm/cluster.sh
source "$(dirname "$0")/cluster.sh"

folder=$state/$'it\'s 100%a "done" $(false) \n#SBATCH --hold'
queens=$1

# expect WHAT SEEN WANTED
expect() {
    [[ $2 == "$3" ]] || { echo "$1: expected '$3', and saw '$2'" >&2 && exit 1; }
    echo "ok: $1"
}

submit() { "$queens" slurm 17 --quiet --rule classic --method backtrack --shards 5 --dir "$folder" -- "$@"; }
tasks_of() { squeue --noheader --array --jobs="$1" --format=%K --sort=i | xargs; }
is_requeued() { [[ $(scontrol show job "$1") == *Restarts=1* ]]; }
has_ended() { [[ ! $(squeue --noheader "$@") ]]; }
has_records() { grep -qs '^device ' "$folder/$1.journal"; }
counter_of() { pgrep --full -- "--shard=$1/5"; }

# Five shards go to three tasks, since MaxArraySize is 4.
job=$(submit --hold)
expect "the array fits the cluster's limit" "$(tasks_of "$job")" "1 2 3"
expect "a second run names the queued job" "$(submit --hold)" "$job"
expect "a second run submits nothing" "$(squeue --noheader --array | wc -l)" 4

scontrol release "${job}_1"
await "shard 1 to start" has_records 1
expect "a task takes the CPUs that it was given" "$(pgrep --count --full -- '--device=cpu --threads=1 ')" 1
kill -KILL "$(counter_of 1)"
await "the killed task to requeue itself" is_requeued "${job}_1"

scontrol release "${job}_2"
await "shard 2 to start" has_records 2
scancel --batch --signal=USR1 "${job}_2"
await "the task that was warned of its time limit to requeue itself" is_requeued "${job}_2"

scontrol release "${job}_3"
await "shard 3 to start" has_records 3
scancel "${job}_3"

merge=$(squeue --noheader --name=queens-merge --format=%i)
scontrol release "$merge"
await "the queue to empty" has_ended
expect "the killed task went on from its journal" "$(grep -c 'the journal holds' "$folder/logs/1.log")" 1
expect "the warned task went on from its journal" "$(grep -c 'the journal holds' "$folder/logs/2.log")" 1
expect "the merge names what is missing" "$(grep -o 'missing shards: [0-9,-]*' "$folder/logs/merge.log")" "missing shards: 3"
expect "a part is no total" "$(find "$folder" -name total)" ""

again=$(submit)
expect "only the cancelled task is submitted again" "$(tasks_of "$again")" 3
await "shard 3 to start again" counter_of 3 >/dev/null
scontrol requeue "${again}_3"

# While that task waits, another is given cards. No such cards exist, which its log then says.
mkdir "$state/bin"
cat >"$state/bin/nvidia-smi" <<'END'
#!/bin/sh
[ "$1" = --list-gpus ] || echo "00000000:F${1#--id=}:1F.7"
END
chmod +x "$state/bin/nvidia-smi"
other=$state/'back\slash %j'
cards=$(PATH=$state/bin:$PATH "$queens" slurm 8 --quiet --shards 1 --dir "$other" -- --gres=gpu:2)
await "the task with cards to end" has_ended --jobs="$cards"
expect "a task asks for its card by address" "$(grep -o -- '--device [^ ]*7' "$other/logs/all.log")" "--device 0000:F0:1F.7"

await "the queue to empty" has_ended
await "the pre-empted task to have run twice" is_requeued "${again}_3"
expect "the total is exact" "$(<"$folder/total")" 95815104
expect "a finished count submits nothing" "$(submit)$(squeue --noheader)" ""
