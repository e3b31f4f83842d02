# Starts this host's munged and slurmd, and on alpha the controller. All their state is in the host's own /run.
set -eu
shared=$1
mkdir -p /run/munge /run/slurm/state /run/slurm/spool
install -m 600 "$shared/munge_key" /run/munge/key
/usr/sbin/munged --force --key-file=/run/munge/key --log-file=/run/munge/log --seed-file=/run/munge/seed
if [ "$(hostname)" = alpha ]; then /usr/sbin/slurmctld; fi
/usr/sbin/slurmd
