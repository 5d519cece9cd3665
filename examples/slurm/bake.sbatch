#!/bin/bash
# Spreads one bake over a Slurm job array. The arguments are those of procgen bake, with -o on a shared disk:
#
#   sbatch --array=1-8 bake.sbatch rock.procGraph --seeds 0..999 --format glb -o rocks
#
# A task that is killed and requeued, or the same command given again, makes only what is missing.
#SBATCH --job-name=procgen-bake
#SBATCH --array=1-4
#SBATCH --requeue
#SBATCH --output=bake-%A_%a.log

exec "${PROCGEN:-procgen}" bake "$@" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT"
