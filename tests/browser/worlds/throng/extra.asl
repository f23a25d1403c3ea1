role(bystander).
