# shellcheck shell=bash
# Starts a Slurm of one node, with all its state in a new folder. Source it as root, as the first process of new
# network, host-name and process namespaces.

if (($$ != 1)); then
    echo "run this through: tests/run slurm" >&2
    exit 1
fi
state=$(mktemp -d /tmp/queens-slurm.XXXXXX)
export SLURM_CONF=$state/slurm.conf HOME=$state

clean_up() {
    (($1 == 0)) || { squeue --states=all --array; find "$state" -name '*.log' -exec tail -v -n 100 {} +; } >&2 || true
    rm -rf "$state"
}
trap 'clean_up $?' EXIT
# The first process of a namespace hears only the signals that it handles.
trap 'exit 1' INT TERM HUP

# await WHAT COMMAND...: polls until the command succeeds.
await() {
    local deadline=$((SECONDS + 600))
    until "${@:2}"; do
        ((SECONDS < deadline)) || { echo "gave up waiting for $1" >&2 && exit 1; }
        sleep 0.2
    done
}

hostname localhost
ip link set lo up
# With 127.0.0.1 alone, name look-up finds no address.
ip address add 127.0.0.2/8 dev lo

chmod 755 "$state"
mkdir "$state/controller" "$state/node"
(umask 077 && head -c 1024 /dev/urandom >"$state/munge.key")
munged --force --socket="$state/munge" --key-file="$state/munge.key" --pid-file="$state/munge.pid" \
    --log-file="$state/munge.log" --seed-file="$state/munge.seed"

# Arrays are small, the scheduler is eager, and the time-outs are long. The two cards are only names for Slurm to hand out.
cat >"$SLURM_CONF" <<END
ClusterName=queens
SlurmctldHost=localhost
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$state/munge
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/node.pid
SlurmctldLogFile=$state/controller.log
SlurmdLogFile=$state/node.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
MessageTimeout=100
BatchStartTimeout=600
MaxArraySize=4
GresTypes=gpu
NodeName=localhost CPUs=4 Gres=gpu:2
PartitionName=all Nodes=localhost Default=YES State=UP
END
mknod "$state/card0" c 1 3
mknod "$state/card1" c 1 5
echo "Name=gpu File=$state/card[0-1]" >"$state/gres.conf"
# Under cgroup v2, slurmd would give the host's systemd its process id, which means nothing outside the namespace.
echo IgnoreSystemd=yes >"$state/cgroup.conf"
slurmctld
slurmd

is_idle() { [[ $(sinfo --noheader --format=%t) == idle ]]; }
await "the node" is_idle
