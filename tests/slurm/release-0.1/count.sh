#!/usr/bin/env bash
#SBATCH --job-name=queens
#SBATCH --array=1-3
#SBATCH --output=logs/%a.log
#SBATCH --signal=B:USR1@60
#SBATCH --nodes=1
#SBATCH --requeue
#SBATCH --open-mode=append

queens='/opt/queens'
folder='/scratch/q13'
shards=3
tasks=3
options=('13' '--rule=classic' '--method=split')
wanted=('auto')
threads=''

# Written by `queens slurm`. Task T counts the shards T, T + tasks, T + 2 × tasks, and so on.
set -u
cd "$folder" || exit 5
task=${SLURM_ARRAY_JOB_ID:-}_$SLURM_ARRAY_TASK_ID

fail() {
    echo "error: $*" >&2
    exit 5
}

# Prints the PCI address of each card that this task was given, since Vulkan ignores Slurm's variables.
given_cards() {
    local ids id seen pattern='[[:xdigit:]]{4}:[[:xdigit:]]{2}:[[:xdigit:]]{2}\.[0-7]'
    IFS=, read -ra ids <<<"${CUDA_VISIBLE_DEVICES:-${ROCR_VISIBLE_DEVICES:-${GPU_DEVICE_ORDINAL:-}}}"
    [[ ${ids[0]:-NoDevFiles} != NoDevFiles ]] || return 0
    if command -v nvidia-smi >/dev/null && nvidia-smi --list-gpus >/dev/null; then
        for id in "${ids[@]}"; do
            nvidia-smi --id="$id" --query-gpu=pci.bus_id --format=csv,noheader | grep -Eo "$pattern" ||
                fail "nvidia-smi gives no address for card $id"
        done
    else
        # Where the cluster hides other jobs' cards, or the job has them all, those in sight are the ones.
        read -ra seen <<<"$("$queens" devices | grep $'\tgpu\t' | grep -Eo "$pattern" | xargs)"
        ((${#seen[@]} == ${#ids[@]})) ||
            fail "this task was given ${#ids[@]} of the cards and sees ${#seen[@]}, so it cannot tell which are its own"
        printf '%s\n' "${seen[@]}"
    fi
}

# Turns each wanted device into those that this task may use.
choose_devices() {
    local choice cards device
    for choice in "${wanted[@]}"; do
        cards=
        [[ $choice == cpu || $choice == software ]] || cards=$(given_cards) || exit
        case $choice in
        auto) cards=${cards:-cpu} ;;
        gpu) cards=${cards:-software} ;;
        hardware) [[ $cards ]] || fail "this task was given no card; ask for one, as in -- --gpus=1" ;;
        all) cards+=" cpu" ;;
        *) cards=$choice ;;
        esac
        for device in $cards; do
            options+=("--device=$device")
        done
    done
}

# Counts one shard in the background, where a signal can be passed on to it, and returns its status.
count() {
    local status
    [[ ! $is_stopping ]] || return 4
    "$queens" count "${options[@]}" --shard="$1/$shards" --journal="$1.journal" &
    counter=$!
    [[ ! $is_stopping ]] || stop
    while
        is_interrupted=
        wait "$counter"
        status=$?
        [[ $is_interrupted ]] && kill -0 "$counter" 2>/dev/null
    do :; done
    counter=
    return "$status"
}

stop() {
    is_stopping=yes is_interrupted=yes
    [[ ! $counter ]] || kill -USR1 "$counter" 2>/dev/null
}

journal_length() {
    if [[ -f $1.journal ]]; then wc -c <"$1.journal"; else echo 0; fi
}

# A task that Slurm is ending is left to Slurm, which requeues a pre-empted one and not a cancelled one.
requeue() {
    [[ $(scontrol show job "$task") == *JobState=RUNNING* ]] || return
    [[ $has_gained ]] || fail "this task was stopped before it had finished anything, so it needs more time or memory"
    echo "going back into the queue"
    scontrol requeue "$task"
}

choose_devices
threads=${threads:-${SLURM_CPUS_ON_NODE:-}}
if [[ $threads ]]; then
    options+=("--threads=$threads")
    export LP_NUM_THREADS=$threads
fi

counter='' is_stopping='' has_gained=''
trap stop USR1 TERM
for ((shard = SLURM_ARRAY_TASK_ID; shard <= shards; shard += tasks)); do
    [[ ! -e $shard.done ]] || continue
    before=$(journal_length "$shard")
    count "$shard"
    status=$?
    ((status != 0 && $(journal_length "$shard") <= before)) || has_gained=yes
    if ((status != 0)); then
        # Out of time, or stopped by a signal. Any other failure would only happen again.
        ((status != 4 && status < 128)) || requeue
        exit "$status"
    fi
    : >"$shard.done" || exit 5
done
