import io.jshmem.*;

/** Lays the PEs out in rows of two, gathers along each row and sums down each column. */
void main() {
    Shmem.run(shmem -> {
        SymmetricIntArray mine = shmem.heap().allocateInts(1);
        SymmetricIntArray row = shmem.heap().allocateInts(2);
        mine.setLocal(0, 10 * shmem.myPe());

        Team.Grid grid = shmem.world().split2d(2);
        long count = grid.xAxis().collect(row, mine);
        long column = grid.yAxis().reduce(ReduceOp.SUM, mine.getLocal(0));
        IO.println("PE " + shmem.myPe() + ": row " + Arrays.toString(row.slice(0, count).toArray()) + ", column sum " + column);
    });
}
