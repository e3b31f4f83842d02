#!/busybox sh
# The guest's first process. It takes this machine's files as its own, read-only, makes a Soft-RoCE card and runs the job.
for module in /modules/*; do /busybox insmod "$module"; done
share() {
  /busybox mount -t 9p -o "ro,trans=virtio,cache=loose,msize=262144" "$1" "$2"
}
share machine /host
/busybox mount -t proc none /host/proc
/busybox mount -t sysfs none /host/sys
/busybox mount -t devtmpfs none /host/dev
/busybox mount -t tmpfs none /host/run
/busybox mkdir -p /host/dev/shm /host/run/job
/busybox mount -t tmpfs none /host/dev/shm
/busybox ln -s /proc/self/fd /host/dev/fd
share job /host/run/job

/busybox chroot /host /bin/bash -c '
  export PATH=/usr/sbin:/usr/bin:/sbin:/bin
  hostname guest
  ip link set lo up
  ip link add roce0 mtu 9000 up type dummy
  ip address add 10.78.0.1/24 dev roce0
  rdma link add rxe0 type rxe netdev roce0
  chmod 666 /dev/infiniband/*
  stty -F /dev/ttyS1 raw
  { bash /run/job/command </dev/null 2>&1; echo "guest status $?"; } | cat >/dev/ttyS1'
/busybox poweroff -f
