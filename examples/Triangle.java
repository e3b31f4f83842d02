import io.jshmem.*;
import io.jshmem.layout.*;

/** Writes the upper triangle of a matrix on the next PE with one put, and reads its last column back with one get. */
void main() {
    Shmem.run(shmem -> {
        int n = 4;
        int next = (shmem.myPe() + 1) % shmem.nPes();
        SymmetricDoubleArray matrix = shmem.heap().allocateDoubles((long) n * n);

        // Row i has n - i elements, from the diagonal on.
        Layout upper = Layout.indexed(new long[] {4, 3, 2, 1}, new long[] {0, 5, 10, 15}, Layout.DOUBLE);
        double[] packed = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
        Layouts.put(matrix, upper, packed, Layout.contiguous(packed.length, Layout.DOUBLE), next);
        shmem.barrierAll();

        Layout column = Layout.vector(n, 1, n, Layout.DOUBLE);
        double[] last = new double[n];
        Layouts.get(matrix, n - 1, column, last, 0, Layout.contiguous(n, Layout.DOUBLE), next);
        if (shmem.myPe() == 0) {
            IO.println("last column " + Arrays.toString(last));
        }
    });
}
