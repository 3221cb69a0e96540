module pointgate

go 1.19
