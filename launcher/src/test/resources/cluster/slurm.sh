# Starts this host's munged and slurmd, and on alpha the controller. All their state is in the host's own /run.
set -eu
shared=$1
mkdir -p /run/munge /run/slurm/state /run/slurm/spool
# Slurm takes any device for a GPU.
mknod /run/gpu0 c 1 3
mknod /run/gpu1 c 1 5
install -m 600 "$shared/munge_key" /run/munge/key
/usr/sbin/munged --force --key-file=/run/munge/key --log-file=/run/munge/log --seed-file=/run/munge/seed
if [ "$(hostname)" = alpha ]; then /usr/sbin/slurmctld; fi
/usr/sbin/slurmd
