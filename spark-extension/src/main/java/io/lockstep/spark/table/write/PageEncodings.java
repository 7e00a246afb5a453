package io.lockstep.spark.table.write;

import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.dictionary.DictionaryValuesWriter;
import org.apache.parquet.column.values.dictionary.DictionaryValuesWriter.PlainIntegerDictionaryValuesWriter;
import org.apache.parquet.column.values.dictionary.DictionaryValuesWriter.PlainLongDictionaryValuesWriter;
import org.apache.parquet.column.values.factory.DefaultV1ValuesWriterFactory;
import org.apache.parquet.column.values.factory.ValuesWriterFactory;
import org.apache.parquet.column.values.fallback.FallbackValuesWriter;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * Spark's encodings, a dictionary and then PLAIN, except that integers with too many values for a
 * dictionary go to {@link IntegerPages}.
 */
final class PageEncodings implements ValuesWriterFactory {
  /** What version 1 pages, and so Spark's own files, call a dictionary. */
  @SuppressWarnings("deprecation")
  private static final Encoding DICTIONARY = Encoding.PLAIN_DICTIONARY;

  private final ValuesWriterFactory others = new DefaultV1ValuesWriterFactory();
  private final BytesInputCompressor compressor;

  PageEncodings(BytesInputCompressor compressor) {
    this.compressor = compressor;
  }

  @Override
  public void initialize(ParquetProperties properties) {
    others.initialize(properties);
  }

  @Override
  public ValuesWriter newValuesWriter(ColumnDescriptor column) {
    PrimitiveTypeName type = column.getPrimitiveType().getPrimitiveTypeName();
    boolean wide = type == PrimitiveTypeName.INT64;
    if (!wide && type != PrimitiveTypeName.INT32) {
      return others.newValuesWriter(column);
    }
    int limit = ParquetProperties.DEFAULT_DICTIONARY_PAGE_SIZE;
    DictionaryValuesWriter dictionary =
        wide
            ? new PlainLongDictionaryValuesWriter(limit, DICTIONARY, DICTIONARY, IntegerPages.HEAP)
            : new PlainIntegerDictionaryValuesWriter(
                limit, DICTIONARY, DICTIONARY, IntegerPages.HEAP);
    return FallbackValuesWriter.of(dictionary, new IntegerPages(wide, compressor));
  }
}
