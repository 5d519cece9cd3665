// Splatted light is summed in whole numbers, so the order of the threads cannot show. A pixel has four words: red, green,
// blue, and a bit for each of those that has passed 2^32. That is 16,384, beyond which no picture tells light apart.
const PROCGEN_SUM_SCALE = 262144.0;
