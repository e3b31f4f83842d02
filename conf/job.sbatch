#!/bin/sh
# A sample Slurm job. With jshmemrun on the PATH: sbatch job.sbatch -jar app.jar input.txt
#SBATCH --job-name=jshmem
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=00:10:00

# jshmemrun starts one PE for each task of the allocation, through srun. Its own timeout comes before Slurm's, so
# that a job which hangs leaves each PE's stack in the output.
exec jshmemrun --timeout 570 "$@"
