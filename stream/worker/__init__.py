"""The Faust app. Faust is imported in this folder and nowhere else."""
