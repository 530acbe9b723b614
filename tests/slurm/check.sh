#!/usr/bin/env bash
# Runs a sweep through a one-node Slurm of its own on loopback, requeues one job in mid-run, and compares every model with
# that of the same sweep run directly. It needs root, and Debian's slurm-wlm and munge; it is not part of CI.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cli=$root/build/bin/kiln-cli
work=$(mktemp -d)
chmod 755 "$work"
trap 'kill $(jobs -p) 2>/dev/null; wait; rm -rf "$work"' EXIT

# await SECONDS COMMAND...
await() {
  local -i deadline=$((SECONDS + $1))
  until "${@:2}"; do
    ((SECONDS < deadline)) || { tail -n 20 "$work"/*.log "$work"/*/slurm/*.log; echo "timed out: ${*:2}" >&2; exit 1; }
    sleep 0.2
  done
}

mkdir "$work/state" "$work/spool"
head -c 1024 /dev/urandom >"$work/key"
chmod 400 "$work/key"
munged --foreground --force --key-file="$work/key" --socket="$work/munge" --pid-file="$work/munge.pid" \
  --seed-file="$work/seed" 2>"$work/munge.log" &
export SLURM_CONF=$work/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=kiln
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket=$work/munge,cred_expire=5
SlurmUser=root
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2
PartitionName=short Nodes=node State=UP
CONF
await 10 test -S "$work/munge"
slurmctld -D >"$work/slurmctld.log" 2>&1 &
slurmd -D -N node >"$work/slurmd.log" 2>&1 &
is_idle() { [[ $(sinfo -h -o %T 2>/dev/null) == idle ]]; }
await 60 is_idle

sweep=("$cli" sweep "$root/experiments/forecast.toml" --seeds 1..2 --vary train.rate=0.001,0.003 --set train.iterations=6000
  --device cpu --threads 1)
folder="$work/a sweep's folder"
# There is no default partition, so the job is taken only if this option reaches sbatch.
job=$("${sweep[@]}" --out "$folder" --slurm -- --partition=short --parsable)
first=$folder/train-rate-0-001/seed-1
await 60 grep -qs '"iterations": [1-9]' "$first/summary.json"
scontrol requeue "${job}_0"
await 30 grep -qs '"interrupted"' "$first/summary.json"
stopped_at=$(grep -o '"iterations": [0-9]*' "$first/summary.json")
is_drained() { [[ -z $(squeue -h) ]]; }
await 300 is_drained

grep -q 'interrupted after' "$folder/slurm/${job}_0.log"
"${sweep[@]}" --out "$work/direct" >/dev/null 2>&1
for run in train-rate-0-00{1,3}/seed-{1,2}; do
  cmp "$folder/$run/model.safetensors" "$work/direct/$run/model.safetensors"
  cmp <(cut -d, -f1,3- "$folder/$run/metrics.csv") <(cut -d, -f1,3- "$work/direct/$run/metrics.csv")
done
"${sweep[@]}" --out "$folder" --slurm
is_drained
echo "PASS: four runs through Slurm equal direct ones; the first was requeued at $stopped_at"
