fn expr_word(table: u32, i: i32) -> u32 {
    return expr_tables[table + u32(i)];
}
