package io.jshmem.bench.kernels;

import io.jshmem.LocalDoubles;
import io.jshmem.ReduceOp;
import io.jshmem.SymmetricDoubleArray;
import java.util.Arrays;

/**
 * Solves a five-point system on a grid that is distributed by rows, with a square for each PE. An iteration has a halo
 * exchange and two sums over all PEs. Every vector has a border of one cell, which is zero outside the grid.
 */
final class ConjugateGradient extends Kernel {
    /** With this diagonal the error falls by more than a third in each iteration, whatever the size of the grid. */
    private static final double DIAGONAL = 4.5;

    private static final int ITERATIONS = 50;

    private final int side;
    private final int width;
    private final double[] exact;
    private final double[] rightSide;
    private final double[] solution;
    private final double[] residual;
    private final double[] product;
    private final SymmetricDoubleArray direction;

    ConjugateGradient(KernelContext context, int side) {
        super(context, (long) ITERATIONS * side * side);
        this.side = side;
        width = side + 2;
        exact = new double[width * width];
        solution = new double[exact.length];
        residual = new double[exact.length];
        product = new double[exact.length];
        direction = context.doubles(exact.length);
        int myPe = context.myPe();
        // The right side is made without the halo exchange, so that a wrong exchange gives a wrong solution.
        rightSide = new double[exact.length];
        for (int row = 1; row <= side; row++) {
            for (int i = row * width + 1; i <= row * width + side; i++) {
                exact[i] = exactValue(myPe, i);
            }
        }
        for (int row = 1; row <= side; row++) {
            for (int i = row * width + 1; i <= row * width + side; i++) {
                double above = row > 1 ? exact[i - width] : exactValue(myPe - 1, i + (side - 1) * width);
                double below = row < side ? exact[i + width] : exactValue(myPe + 1, i - (side - 1) * width);
                rightSide[i] = DIAGONAL * exact[i] - above - below - exact[i - 1] - exact[i + 1];
            }
        }
    }

    private double exactValue(int pe, int index) {
        return pe < 0 || pe == context.nPes() ? 0 : (double) below(random(pe, index), 1000) / 1000;
    }

    @Override
    void run() {
        Arrays.fill(solution, 0);
        Arrays.fill(product, 0);
        System.arraycopy(rightSide, 0, residual, 0, residual.length);
        direction.setLocal(width, residual, width, side * width);
        // A step of length zero gives the first norm.
        double norm = advance(0);
        for (int iteration = 0; iteration < ITERATIONS; iteration++) {
            double nextNorm = advance(norm / multiply());
            turn(nextNorm / norm);
            norm = nextNorm;
        }
    }

    /** Multiplies the matrix by the direction, and returns the dot product of the result and the direction. */
    private double multiply() {
        int myPe = context.myPe();
        if (myPe > 0) {
            direction.put((side + 1L) * width, direction, width, width, myPe - 1);
        }
        if (myPe + 1 < context.nPes()) {
            direction.put(0, direction, (long) side * width, width, myPe + 1);
        }
        context.shmem().barrierAll();
        LocalDoubles local = direction.local();
        double dot = 0;
        for (int row = 1; row <= side; row++) {
            for (int i = row * width + 1; i <= row * width + side; i++) {
                product[i] = DIAGONAL * local.get(i)
                        - local.get(i - width)
                        - local.get(i + width)
                        - local.get(i - 1)
                        - local.get(i + 1);
                dot += product[i] * local.get(i);
            }
        }
        return context.shmem().world().reduce(ReduceOp.SUM, dot);
    }

    /** Moves the solution along the direction, and returns the squared norm of the new residual. */
    private double advance(double length) {
        LocalDoubles local = direction.local();
        double norm = 0;
        for (int i = width; i < (side + 1) * width; i++) {
            solution[i] += length * local.get(i);
            residual[i] -= length * product[i];
            norm += residual[i] * residual[i];
        }
        return context.shmem().world().reduce(ReduceOp.SUM, norm);
    }

    private void turn(double weight) {
        LocalDoubles local = direction.local();
        for (int i = width; i < (side + 1) * width; i++) {
            local.set(i, residual[i] + weight * local.get(i));
        }
    }

    @Override
    void verify() {
        for (int i = 0; i < exact.length; i++) {
            context.check(Math.abs(solution[i] - exact[i]) < 1e-6, "the solution differs from the exact one");
        }
    }
}
