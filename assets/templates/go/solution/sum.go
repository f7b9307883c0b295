package main

import "fmt"

func main() {
	total := 0
	for {
		var number int
		if _, err := fmt.Scan(&number); err != nil {
			break
		}
		total += number
	}
	fmt.Println(total)
}
