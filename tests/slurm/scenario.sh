#!/usr/bin/env bash
# scenario.sh QUEENS: tasks that are killed, signalled or pre-empted go on, and cancelled ones are made up for.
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

submit() { "$queens" slurm "${problem[@]}" --quiet --rule classic --shards 5 --dir "$folder" -- --hold; }
tasks_of() { squeue --noheader --array --jobs="$1" --format=%K --sort=i | xargs; }
is_requeued() { [[ $(scontrol show job "$1") == *JobState=PENDING*Restarts=1* ]]; }
has_ended() { [[ ! $(squeue --noheader "$@") ]]; }
has_records() { grep -qs '^device ' "$folder/$1.journal"; }
has_resumed() { grep -qs 'the journal holds' "$folder/logs/$1.log"; }
counter_of() { pgrep --full -- "--shard=$1/5"; }
missing_shards() { grep -o 'missing shards: [0-9,-]*' "$folder/logs/merge.log" | tail -n 1; }

# Lets the last job follow the tasks, and waits for it.
drain() {
    scontrol release "$(squeue --noheader --name=queens-merge --format=%i)"
    await "the queue to empty" has_ended
}

# survives TASK WHAT COMMAND...: starts the task, lets the command interrupt it, and sees it go on from its journal.
survives() {
    scontrol release "${job}_$1"
    await "shard $1 to start" has_records "$1"
    "${@:3}"
    await "the task to be requeued when $2" is_requeued "${job}_$1"
    # Slurm would wait two minutes. The node only needs the new start to be in a later second than the end.
    sleep 2
    scontrol update JobId="${job}_$1" StartTime=now
    await "the task to go on when $2" has_resumed "$1"
    scancel "${job}_$1"
    echo "ok: a task goes on from its journal when $2"
}

kill_counter() {
    expect "a task takes the CPUs that it was given" "$(pgrep --count --full -- '--device=cpu --threads=1 ')" 1
    kill -KILL "$(counter_of 1)"
}

# This count finishes a unit at once, and a shard in no test's time, so it is running whenever it is interrupted.
problem=(21 --method backtrack)
# Five shards go to three tasks, since MaxArraySize is 4.
job=$(submit)
expect "the array fits the cluster's limit" "$(tasks_of "$job")" "1 2 3"
expect "a second run names the queued job" "$(submit)" "$job"
expect "a second run submits nothing" "$(squeue --noheader --array | wc -l)" 4
survives 1 "its counter is killed" kill_counter
survives 2 "it is warned of its time limit" scancel --batch --signal=USR1 "${job}_2"
survives 3 "it is pre-empted" scontrol requeue "${job}_3"
drain
expect "no cancelled shard passes for a finished one" "$(missing_shards)" "missing shards: 1-5"

# This one is over at once, so a task is cancelled while it is still held.
problem=(12 --verify) folder+=" again"
job=$(submit)
scancel "${job}_3"
scontrol release "${job}_1" "${job}_2"
drain
expect "the merge names what is missing" "$(missing_shards)" "missing shards: 3"
expect "a part is no total" "$(find "$folder" -name total)" ""
job=$(submit)
expect "only the cancelled task is submitted again" "$(tasks_of "$job")" 3
scontrol release "${job}_3"
drain
expect "the total is exact" "$(<"$folder/total")" 14200
expect "a finished count submits nothing" "$(submit)$(squeue --noheader)" ""

# The cards that this task is given do not exist, which its log then says.
mkdir "$state/bin"
cat >"$state/bin/nvidia-smi" <<'END'
#!/bin/sh
[ "$1" = --list-gpus ] || echo "00000000:F${1#--id=}:1F.7"
END
chmod +x "$state/bin/nvidia-smi"
other=$state/'back\slash %j'
cards=$(PATH=$state/bin:$PATH "$queens" slurm 8 --quiet --shards 1 --dir "$other" -- --gres=gpu:2)
await "the task with cards to end" has_ended --jobs="$cards"
expect "a task asks for its card by address" "$(grep -om1 '0000:F0:1F\.7' "$other/logs/all.log")" 0000:F0:1F.7
