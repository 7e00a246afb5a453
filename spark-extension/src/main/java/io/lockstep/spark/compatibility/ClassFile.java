package io.lockstep.spark.compatibility;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.xbean.asm9.ClassReader;
import org.apache.xbean.asm9.ClassVisitor;
import org.apache.xbean.asm9.FieldVisitor;
import org.apache.xbean.asm9.MethodVisitor;
import org.apache.xbean.asm9.Opcodes;
import org.jspecify.annotations.Nullable;

/**
 * What a class declares and refers to, read without loading it. Names are the JVM's, and a member
 * is its name and descriptor.
 */
final class ClassFile extends ClassVisitor {
  /** A class, and a member of it unless that is empty. */
  record Reference(String owner, String member) {}

  // The tags of the constant pool, from section 4.4 of the JVM specification.
  private static final int CLASS = 7;
  private static final int FIELD = 9;
  private static final int INTERFACE_METHOD = 11;

  private final ClassReader reader;
  final Set<String> concreteMembers = new HashSet<>();
  final Set<String> abstractMembers = new HashSet<>();

  private ClassFile(ClassReader reader) {
    super(Opcodes.ASM9);
    this.reader = reader;
    reader.accept(this, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
  }

  static Optional<ClassFile> read(ClassLoader loader, String name) {
    try (InputStream in = loader.getResourceAsStream(name + ".class")) {
      return in == null
          ? Optional.empty()
          : Optional.of(new ClassFile(new ClassReader(in.readAllBytes())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public @Nullable FieldVisitor visitField(
      int access, String name, String descriptor, String signature, Object value) {
    concreteMembers.add(name + descriptor);
    return null;
  }

  @Override
  public @Nullable MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    ((access & Opcodes.ACC_ABSTRACT) == 0 ? concreteMembers : abstractMembers)
        .add(name + descriptor);
    return null;
  }

  boolean declares(String member) {
    return concreteMembers.contains(member) || abstractMembers.contains(member);
  }

  boolean isAbstract() {
    return (reader.getAccess() & Opcodes.ACC_ABSTRACT) != 0;
  }

  List<String> parents() {
    return Stream.concat(
            Stream.ofNullable(reader.getSuperName()), Stream.of(reader.getInterfaces()))
        .toList();
  }

  List<Reference> references() {
    List<Reference> references = new ArrayList<>();
    char[] text = new char[reader.getMaxStringLength()];
    for (int item = 1; item < reader.getItemCount(); item++) {
      int at = reader.getItem(item);
      int tag = at == 0 ? 0 : reader.readByte(at - 1);
      if (tag == CLASS) {
        references.add(new Reference(reader.readUTF8(at, text), ""));
      } else if (tag >= FIELD && tag <= INTERFACE_METHOD) {
        int member = reader.getItem(reader.readUnsignedShort(at + 2));
        references.add(
            new Reference(
                reader.readClass(at, text),
                reader.readUTF8(member, text) + reader.readUTF8(member + 2, text)));
      }
    }
    return references;
  }
}
