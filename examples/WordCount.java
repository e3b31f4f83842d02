import io.jshmem.*;

/** Counts the words of a file, or of a made-up text. PE 0 deals out the lines, and a reduction merges the PEs' maps. */
void main(String[] args) {
    Shmem.run(shmem -> {
        Team world = shmem.world();
        List<String> text = shmem.myPe() != 0 ? List.of() : args.length > 0 ? Files.readAllLines(Path.of(args[0])) : madeUp();

        List<String> mine = world.scatter(shares(text, world.nPes()), Codec.listOf(Codec.STRING), 0);
        Map<String, Long> counts = world.reduce(count(mine), Codec.mapOf(Codec.STRING, Codec.LONG), (left, right) -> {
            right.forEach((word, times) -> left.merge(word, times, Long::sum));
            return left;
        });

        if (shmem.myPe() == 0) {
            counts.entrySet().stream()
                    .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                    .limit(3)
                    .forEach(entry -> IO.println(entry.getValue() + " " + entry.getKey()));
            IO.println(counts.size() + " different words; as counted serially: " + counts.equals(count(text)));
        }
    });
}

Map<String, Long> count(List<String> lines) {
    return lines.stream()
            .flatMap(Pattern.compile("\\P{L}+")::splitAsStream)
            .filter(word -> !word.isEmpty())
            .collect(Collectors.groupingBy(word -> word.toLowerCase(Locale.ROOT), Collectors.counting()));
}

List<List<String>> shares(List<String> lines, int n) {
    long size = lines.size();
    return IntStream.range(0, n)
            .mapToObj(i -> lines.subList((int) (size * i / n), (int) (size * (i + 1) / n)))
            .toList();
}

List<String> madeUp() {
    String[] words = "the heap of a PE is open to every other".split(" ");
    Random random = new Random(1);
    return Stream.generate(() -> words[random.nextInt(1 + random.nextInt(words.length))] + ", " + words[random.nextInt(3)])
            .limit(50_000)
            .toList();
}
