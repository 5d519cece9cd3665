package material

// An Image is a field that has been evaluated across a mesh's UVs. Its first row is at v = 0.
type Image struct {
	Width, Height int
	Channels      int       // from 1 to 4
	Pixels        []float32 // row by row, with each texel's channels together; colours are linear, with straight alpha

	// These say how a PNG file stores the image.
	Bits int  // 8 or 16 for each channel
	SRGB bool // the channels other than alpha are sRGB-encoded
}
