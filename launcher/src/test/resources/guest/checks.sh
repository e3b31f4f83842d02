#!/bin/bash
# checks.sh ROOT: runs in the guest, on its Soft-RoCE card. A JVM takes long to start there, so this starts few, and no launcher.
lib=$1/launcher/target/lib
classes=$lib/jshmem-api.jar:$lib/jshmem-runtime.jar:$lib/jshmem-fabric.jar:$lib/jshmem-array.jar:$lib/agrona.jar
classes=$classes:$1/launcher/target/test-classes:$1/conformance/target/classes:$1/jshmem-fabric/target/test-classes
export JSHMEM_TRANSPORT=fabric JSHMEM_FABRIC_PROVIDER=verbs JSHMEM_HEAP_SIZE=32m

# jvm KIB ARGUMENT...: a JVM that may lock this much memory, although it runs as root.
jvm() {
  ulimit -l "$1"
  shift
  exec setpriv --bounding-set -ipc_lock "$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData \
    --enable-native-access=ALL-UNNAMED -cp "$classes" "$@"
}
ulimit -l unlimited

(jvm 4096 io.jshmem.fabric.FabricProbe one-host) &
(jvm 16384 io.jshmem.fabric.SleeperCheck verbs)
wait
(jvm 24576 io.jshmem.conformance.ConformanceMain --threads 3 atomic.fetch_add_nbi signal.emptyPut patch.signal)

# Two PEs that meet without a launcher, of which one is killed while both send.
export JSHMEM_RENDEZVOUS=10.78.0.1:7400 JSHMEM_NPES=2 JSHMEM_SECRET='a secret for this test only'
JSHMEM_PE=0 jvm 8192 io.jshmem.launcher.Scenarios stream >/run/survivor 2>&1 &
survivor=$!
exec 3< <(JSHMEM_PE=1 jvm 8192 io.jshmem.launcher.Scenarios stream)
read -r _ _ _ _ victim <&3 || exit 1
kill -KILL "$victim"
wait $survivor
echo "the survivor's status is $?"
cat /run/survivor
