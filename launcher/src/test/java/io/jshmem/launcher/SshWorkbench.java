package io.jshmem.launcher;

import java.nio.file.Files;

/** Tests on a cluster whose hosts run OpenSSH's own sshd. */
abstract class SshWorkbench extends ClusterWorkbench {
    /** The launch agent's options, as one word without spaces. */
    String ssh;

    @Override
    void startServices() throws Exception {
        cluster.shell("alpha", "for key in host_key user_key; do ssh-keygen -q -t ed25519 -N '' -f $key; done");
        Files.writeString(shared.resolve("known_hosts"), "* " + Files.readString(shared.resolve("host_key.pub")));
        Files.writeString(shared.resolve("ssh_config"), """
                IdentityFile %1$s/user_key
                IdentitiesOnly yes
                IdentityAgent none
                UserKnownHostsFile %1$s/known_hosts
                """.formatted(shared));
        ssh = "--launch-agent=-F" + shared.resolve("ssh_config");
        for (String host : TestCluster.HOSTS) {
            cluster.shell(host, "sh " + TestCluster.SCRIPTS.resolve("sshd.sh") + " \"$1\"");
        }
    }
}
