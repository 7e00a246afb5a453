package io.lockstep.spark.compatibility;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds now the linkage error that the JVM would raise only in the middle of a query. */
final class Linkage {
  private static final String OURS = "io/lockstep/spark/";
  private static final String SPARKS = "org/apache/spark/";
  private static final String HADOOPS = "org/apache/hadoop/";

  private final ClassLoader loader;
  private final Map<String, Optional<ClassFile>> files = new HashMap<>();
  private final Map<String, List<ClassFile>> ancestries = new HashMap<>();

  Linkage(ClassLoader loader) {
    this.loader = loader;
  }

  /** Something that Spark lacks, or newly demands, in the classes that this one leads to. */
  Optional<String> firstFault(String start) {
    Set<ClassFile.Reference> seen = new HashSet<>();
    Deque<ClassFile.Reference> waiting =
        new ArrayDeque<>(List.of(new ClassFile.Reference(start, "")));
    while (!waiting.isEmpty()) {
      ClassFile.Reference next = waiting.remove();
      String owner = next.owner();
      if (!isChecked(next) || !seen.add(next)) {
        continue;
      }
      if (!exists(next)) {
        return Optional.of("it lacks " + (owner + " " + next.member()).strip());
      }
      if (owner.startsWith(OURS) && next.member().isEmpty()) {
        Optional<String> demanded = unimplemented(owner);
        if (demanded.isPresent()) {
          return Optional.of("it expects " + owner + " to have " + demanded.get());
        }
        waiting.addAll(file(owner).orElseThrow().references());
      }
    }
    return Optional.empty();
  }

  /** A Spark may come with an older Hadoop than it was built for, whose classes are then fewer. */
  private static boolean isChecked(ClassFile.Reference reference) {
    String owner = reference.owner();
    return owner.startsWith(OURS)
        || owner.startsWith(SPARKS)
        || (owner.startsWith(HADOOPS) && reference.member().isEmpty());
  }

  private boolean exists(ClassFile.Reference reference) {
    String member = reference.member();
    if (member.isEmpty()) {
      return loader.getResource(reference.owner() + ".class") != null;
    }
    return file(reference.owner()).filter(own -> own.declares(member)).isPresent()
        || (!member.startsWith("<init>")
            && ancestry(reference.owner()).stream().anyMatch(file -> file.declares(member)));
  }

  private Optional<String> unimplemented(String name) {
    if (file(name).orElseThrow().isAbstract()) {
      return Optional.empty();
    }
    List<ClassFile> ancestry = ancestry(name);
    return ancestry.stream()
        .flatMap(file -> file.abstractMembers.stream())
        .filter(
            member -> ancestry.stream().noneMatch(file -> file.concreteMembers.contains(member)))
        .findFirst();
  }

  /** The class, and all that it extends or implements. */
  private List<ClassFile> ancestry(String name) {
    List<ClassFile> known = ancestries.get(name);
    if (known == null) {
      known =
          file(name).stream()
              .flatMap(own ->
                  Stream.concat(
                      Stream.of(own),
                      own.parents().stream().flatMap(parent -> ancestry(parent).stream())))
              .distinct()
              .toList();
      ancestries.put(name, known);
    }
    return known;
  }

  private Optional<ClassFile> file(String name) {
    return files.computeIfAbsent(name, unread -> ClassFile.read(loader, name));
  }
}
