package io.lockstep.spark.table.format;

/** A refusal or a fault of a table. The message names the cause and the remedy. */
public class TableException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public TableException(String message) {
    super(message);
  }

  public TableException(String message, Throwable cause) {
    super(message, cause);
  }
}
