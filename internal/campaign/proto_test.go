package campaign

var protoFormat = format{name: "proto"}
