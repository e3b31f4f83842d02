/** Joins the PEs' profiles, beside the job's coordinator, into one report and one trace file. */
package io.jshmem.runtime.profile.report;
