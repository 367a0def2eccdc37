//go:build !linux

package profile

func adviseHugePages([]byte) {}
