package com.example.shop;

import org.apache.hadoop.hive.ql.exec.UDF;

/** Hides the middle of an 11-digit phone number. Anything else becomes NULL. */
public class MaskPhone extends UDF {
  public String evaluate(String phone) {
    if (phone == null || !phone.matches("[0-9]{11}")) return null;
    return phone.substring(0, 3) + "****" + phone.substring(7);
  }
}
