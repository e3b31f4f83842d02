# The first process of a test host, in namespaces of its own. The host ends with this script's standard input.
set -eu
name=$1 shared=$2
hostname "$name"
mount -t tmpfs -o size=2g shm /dev/shm
mount -t tmpfs -o mode=755 run /run
mount --bind "$shared/hosts" /etc/hosts
ip link set lo up
# A container bridge comes first, as on many real hosts, and leads nowhere.
ip link add name docker0 type bridge
ip address add 172.17.0.1/16 dev docker0
ip link set docker0 up
echo ready
cat >/dev/null
