# Starts this host's sge_execd, and on alpha the master. All their state is in the host's own /run, under $SGE_ROOT.
set -eu
common=$SGE_ROOT/default/common
mkdir -p "$common" "$SGE_ROOT/spooldb" "$SGE_ROOT/qmaster/job_scripts" "$SGE_ROOT/execd"
ln -s /var/lib/gridengine/bin /var/lib/gridengine/lib /var/lib/gridengine/util /var/lib/gridengine/utilbin "$SGE_ROOT"
cd "$SGE_ROOT"
share=/usr/share/gridengine
private="s,/var/spool/gridengine,$SGE_ROOT,"
sed -e "$private" -e 's/sgeadmin/none/' $share/default-bootstrap >"$common/bootstrap"
echo alpha.cluster.test >"$common/act_qmaster"

if [ "$(hostname)" = alpha ]; then
  # Root may submit, and no mail is sent. qdel kills every process of a job, unless both its user and its group are root's.
  sed -e "$private" -e 's/^\(min_.id\).*/\1 0/' -e 's,^mailer.*,mailer /bin/true,' \
    -e 's/^execd_params.*/execd_params ENABLE_ADDGRP_KILL=true USE_QSUB_GID=true/' \
    -e 's/^load_report_time.*/load_report_time 00:00:01/' $share/default-configuration >configuration
  /usr/lib/gridengine/spoolinit berkeleydb libspoolb "$SGE_ROOT/spooldb" init
  /usr/lib/gridengine/spooldefaults configuration configuration
  /usr/lib/gridengine/spooldefaults complexes $share/util/resources/centry
  /usr/lib/gridengine/spooldefaults usersets $share/util/resources/usersets
  /usr/lib/gridengine/spooldefaults managers root
  SGE_ND=1 /usr/sbin/sge_qmaster >qmaster.log 2>&1 &
  until qconf -sh >/dev/null 2>&1; do
    kill -0 $! || { cat qmaster.log qmaster/messages; exit 1; }
    sleep 0.1
  done
  qconf -ah beta
  qconf -as alpha,beta
  qconf -ssconf | sed -e 's/^\(flush_[a-z]*_sec\).*/\1 1/' -e 's/^schedule_interval.*/schedule_interval 0:0:1/' >scheduler
  qconf -Msconf scheduler
  # As on most sites, only "mpi" lets a job start tasks.
  # shellcheck disable=SC2016 # The rules' names start with a dollar sign.
  for environment in 'mpi $round_robin TRUE' 'smp $pe_slots FALSE'; do
    # shellcheck disable=SC2086 # Three words.
    printf 'pe_name %s\nallocation_rule %s\ncontrol_slaves %s\n' $environment >environment
    printf '%s\n' 'slots 99' 'user_lists NONE' 'xuser_lists NONE' 'start_proc_args NONE' 'stop_proc_args NONE' \
      'job_is_first_task TRUE' 'urgency_slots min' 'accounting_summary FALSE' 'qsort_args NONE' >>environment
    qconf -Ap environment
  done
  qconf -sq | sed -e 's/^qname.*/qname all.q/' -e 's/^hostlist.*/hostlist alpha beta/' -e 's/^slots.*/slots 2/' \
    -e 's/^pe_list.*/pe_list mpi smp/' -e 's/^load_thresholds.*/load_thresholds NONE/' >queue
  qconf -Aq queue
fi
SGE_ND=1 /usr/sbin/sge_execd >execd.log 2>&1 &
